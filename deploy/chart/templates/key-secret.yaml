{{- if and (not (.Values.encryptionKey).existingSecret) (dig "keepMaskedValues" true .Values.config) }}
{{- /* Without a cluster, as in `helm template`, even a list comes back empty. A key made then would change with every render. */}}
{{- if lookup "v1" "Secret" .Release.Namespace "" }}
{{- $name := printf "%s-key" .Release.Name }}
{{- $secret := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ quote $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "addon-why.labels" . | nindent 4 }}
  annotations:
    # The key decrypts values on the volume, which also outlives `helm uninstall`.
    helm.sh/resource-policy: keep
data:
  ADDON_WHY_KEY: {{ dig "data" "ADDON_WHY_KEY" (randBytes 32 | b64enc) $secret | quote }}
{{- end }}
{{- end }}
