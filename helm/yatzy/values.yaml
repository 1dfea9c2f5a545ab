# No image is published. docs/kubernetes.md shows how to build and push one.
image:
  repository: yatzy
  tag: ""  # the chart's appVersion if empty
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The secret behind every daily challenge's dice. Set `secret` (32 characters or more) or `existingSecret`.
# An upgrade that would change it is refused.
daily:
  secret: ""
  existingSecret: ""
  existingSecretKey: daily-secret

# The bearer token for later dates and private series. Without one, they are closed to all.
operator:
  token: ""
  existingSecret: ""
  existingSecretKey: operator-token

# Rule set id -> the text of its TOML file. A change rolls the pods.
houseRules: {}

# Chance tables, to play for a goal from the first turn. The image has that of yatzy. A new pod builds these before
# it serves, unless the image or Maxi's volume has them. One that is too large, as Maxi's are, stops the pod.
chanceTables:
  rulesets: []  # five-dice rule sets and house rules, such as [yahtzee]
  memoryEach: 320Mi  # added to the pod's request and limit for each one
  buildMemory: 1536Mi  # the limit is raised to this if it is less

# Large tables, built before the first pod serves and kept on a PersistentVolumeClaim.
maxi:
  enabled: false
  rulesets: [maxi-yatzy]  # any of the four Maxi sets, and large house rules
  # These two replace the memory in `resources`. One pod at a time builds, so only the limit covers a build.
  memory: 4Gi  # the limit; 1Gi does for one table without saved rolls
  memoryRequest: 1856Mi  # the server and one table with saved rolls; lowered to `memory` if that is less
  persistence:
    existingClaim: ""
    size: 5Gi  # up to 1.4 GB a table with saved rolls, and 135 MB without
    storageClass: ""  # the cluster's default if empty
    accessMode: ReadWriteOnce  # keeps all pods on one node; ReadWriteMany lets them spread

corsOrigins: ["*"]  # [] turns CORS off
game: true  # the browser game at /
accessLog: true
extraEnv: []  # further settings, as in a container's `env`

replicaCount: 2  # unused with autoscaling

# A pod runs one worker and one solver thread for each CPU of its limit, or of its request if it has no limit.
# For each further worker, add 64Mi to the request and 256Mi to the limit. The image's chance table takes 286Mi of both.
resources:
  requests:
    cpu: 500m
    memory: 704Mi
  limits:
    cpu: 1
    memory: 832Mi

# How long a pod may take to open its port. It first compiles the solver, solves the house rules and checks
# every table. With Maxi it gets 600 s more, to read the large ones.
startupSeconds: 300
# How long a stopping pod goes on serving, while load balancers forget it.
preStopSeconds: 10

service:
  type: ClusterIP  # any other type also exposes /metrics
  port: 80
  annotations: {}

# Routes the API, its documentation and the game. Never /metrics or the probes.
ingress:
  enabled: false
  className: ""
  annotations: {}
  hosts: []  # names such as yatzy.example.com; every host if empty
  tls: []  # as in an Ingress

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  targetCPUUtilizationPercentage: 100  # of the request, which is half the limit

podDisruptionBudget:
  enabled: false
  maxUnavailable: 1

# Allows no connections out, and connections in to the HTTP port only.
networkPolicy:
  enabled: false
  from: []  # NetworkPolicy peers, Prometheus and the ingress controller among them; anyone if empty

# These two need the Prometheus Operator. `labels` are those that your Prometheus selects by.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar. One dashboard covers every release.
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# With the containers' own context, this meets the restricted Pod Security profile.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
