log:
  level: info
