apiVersion: v1
kind: Service
metadata: {{- include "addon-why.metadata" . | nindent 2 }}
spec:
  # The Pod is not ready while it cannot record, but Slack's events and /metrics must still reach it.
  publishNotReadyAddresses: true
  selector: {{- include "addon-why.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 3000
      targetPort: http
