apiVersion: v1
kind: Pod
metadata:
  {{- include "yatzy.metadata" (dict "root" . "suffix" "-test" "labels" (include "yatzy.testLabels" . | fromYaml)) | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "yatzy.pod" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "yatzy.container" . | nindent 6 }}
      command:
        - python
        - -c
        - |
          {{- .Files.Get "files/smoke.py" | trim | nindent 10 }}
      args:
        - http://{{ include "yatzy.name" . }}:{{ .Values.service.port }}
        {{- range concat (keys .Values.houseRules | sortAlpha) (ternary .Values.maxi.rulesets list .Values.maxi.enabled) }}
        - {{ quote . }}
        {{- end }}
        {{- range (.Values.chanceTables).rulesets }}
        - --chances={{ . }}
        {{- end }}
      resources:
        requests: {cpu: 50m, memory: 32Mi}
        limits: {cpu: 500m, memory: 64Mi}
