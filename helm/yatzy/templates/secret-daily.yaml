{{- $secret := include "yatzy.dailySecret" . }}
{{- if not .Values.daily.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "yatzy.metadata" (dict "root" . "suffix" "-daily") | nindent 2 }}
  annotations:
    # Without it, no earlier game could be verified.
    helm.sh/resource-policy: keep
# Guards it too where the chart is rendered without a cluster to look in.
immutable: true
data:
  daily-secret: {{ b64enc $secret | quote }}
{{- end }}
