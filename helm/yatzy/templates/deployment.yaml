{{- $name := include "yatzy.name" . }}
{{- $labels := include "yatzy.serverLabels" . | fromYaml }}
{{- $builds := include "yatzy.builds" . | fromYaml }}
{{- $chances := (.Values.chanceTables).rulesets | default list }}
{{- /* The port opens once every table is checked. Ten minutes read all four Maxi tables at 5 MB/s. */}}
{{- $startup := add .Values.startupSeconds (ternary 600 0 .Values.maxi.enabled) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "yatzy.metadata" (dict "root" .) | nindent 2 }}
  {{- if not .Values.daily.existingSecret }}
  annotations:
    checksum/daily-secret: {{ include "yatzy.dailySecret" . | sha256sum | quote }}
  {{- end }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  progressDeadlineSeconds: {{ add $startup (ternary 1800 300 .Values.maxi.enabled) (mul 600 (len $chances)) }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 25%
  selector:
    matchLabels:
      {{- toYaml $labels | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (deepCopy $labels) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        # Both are read at start-up only, so a change must roll the pods.
        checksum/house-rules: {{ toJson .Values.houseRules | sha256sum | quote }}
        checksum/operator-token: {{ sha256sum .Values.operator.token | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "yatzy.pod" . | nindent 6 }}
      # The pause, the 20 s that the server gives accepted requests, and a margin.
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds 20 5 }}
      {{- if $builds }}
      # The server would go on without a table that it cannot build. These stop the rollout, and say why.
      initContainers:
        {{- range $container, $arguments := $builds }}
        - name: {{ $container }}
          {{- include "yatzy.engine" $ | nindent 10 }}
          # Of pods that share the volume, one builds. The others wait for the lock, and find the tables built.
          command: [flock, /data/tables/.lock, yatzy, tables, build]
          args: {{ toJson $arguments }}
          terminationMessagePolicy: FallbackToLogsOnError
        {{- end }}
      {{- end }}
      containers:
        - name: yatzy
          {{- include "yatzy.engine" . | nindent 10 }}
          terminationMessagePolicy: FallbackToLogsOnError
          ports:
            - name: http
              containerPort: 8000
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: {{ div (add1 $startup) 2 }}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          # Slower than the 30 s in which the server replaces a stuck worker by itself.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote .Values.preStopSeconds }}]
      volumes:
        - name: data
          emptyDir: {}
        {{- if .Values.maxi.enabled }}
        - name: tables
          persistentVolumeClaim:
            claimName: {{ .Values.maxi.persistence.existingClaim | default (print $name "-tables") | quote }}
        {{- else if $builds }}
        - name: tables
          emptyDir: {}
        {{- end }}
        {{- if .Values.houseRules }}
        - name: rules
          configMap:
            name: {{ $name }}-rules
        {{- end }}
      {{- $affinity := deepCopy .Values.affinity }}
      {{- if include "yatzy.oneNode" . }}
      {{- $required := "requiredDuringSchedulingIgnoredDuringExecution" }}
      {{- $together := dict "topologyKey" "kubernetes.io/hostname" "labelSelector" (dict "matchLabels" $labels) }}
      {{- $terms := append (dig "podAffinity" $required list $affinity) $together }}
      {{- $affinity = mergeOverwrite $affinity (dict "podAffinity" (dict $required $terms)) }}
      {{- end }}
      {{- with $affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- toYaml . | nindent 8 }}
      {{- end }}
