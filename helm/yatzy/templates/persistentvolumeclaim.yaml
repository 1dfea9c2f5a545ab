{{- if and .Values.maxi.enabled (not .Values.maxi.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "yatzy.metadata" (dict "root" . "suffix" "-tables") | nindent 2 }}
spec:
  accessModes: [{{ .Values.maxi.persistence.accessMode }}]
  {{- with .Values.maxi.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .Values.maxi.persistence.size }}
{{- end }}
