repo:
  namespace: seston
  api: v2.0
