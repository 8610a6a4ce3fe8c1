-- `drift` and each digest ask for these rows, and would otherwise read every body. `{` starts a list in chunks.
CREATE INDEX hand_edited ON bodies (object_id)
  WHERE instr(standing, '"madeBy":"hand"') OR instr(standing, '"takenFrom"') OR standing >= '{';
