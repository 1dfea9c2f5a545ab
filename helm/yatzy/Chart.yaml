apiVersion: v2
name: yatzy
description: An exact Yatzy engine as a stateless REST service
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
