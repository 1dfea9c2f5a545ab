{{- with include "yatzy.givenSecret" (dict "values" .Values "section" "operator" "key" "token") }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "yatzy.metadata" (dict "root" $ "suffix" "-operator") | nindent 2 }}
data:
  {{ $.Values.operator.existingSecretKey | quote }}: {{ b64enc . | quote }}
{{- end }}
