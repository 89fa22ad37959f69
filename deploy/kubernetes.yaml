# A cluster of four workers, one GPU each. docs/ranks.md says how to make the two secrets.
apiVersion: v1
kind: Service
metadata:
  name: gqe
spec:
  clusterIP: None
  # Workers look each other up before they are ready, and while they drain.
  publishNotReadyAddresses: true
  selector: {app: gqe}
  ports:
    - {name: flight, port: 31337}
    - {name: gossip-tcp, port: 7946, protocol: TCP}
    - {name: gossip-udp, port: 7946, protocol: UDP}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gqe
spec:
  serviceName: gqe
  replicas: 4
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: gqe}
  template:
    metadata:
      labels: {app: gqe}
    spec:
      # Longer than --stop-timeout, so that a worker is not killed as it drains.
      terminationGracePeriodSeconds: 75
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: worker
          image: gqe:latest
          imagePullPolicy: IfNotPresent
          args:
            - worker
            - --listen=:31337
            - --advertise=$(POD).gqe.$(NAMESPACE).svc:31337
            - --gossip=:7946
            - --join=gqe-0.gqe.$(NAMESPACE).svc:31337
            - --join=gqe-1.gqe.$(NAMESPACE).svc:31337
            - --join-timeout=2m
            - --stop-timeout=60s
            - --secret-file=/etc/gqe/secrets/cluster
            - --token-file=/etc/gqe/secrets/token
            - --tls-cert=/etc/gqe/tls/tls.crt
            - --tls-key=/etc/gqe/tls/tls.key
            - --spill-dir=/spill
            - --spill-limit=90GiB
            - --tpch=10
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: GQE_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          ports:
            - {name: flight, containerPort: 31337}
            - {name: gossip-tcp, containerPort: 7946, protocol: TCP}
            - {name: gossip-udp, containerPort: 7946, protocol: UDP}
          readinessProbe:
            tcpSocket: {port: flight}
          resources:
            requests: {cpu: "4"}
            limits: {memory: 64Gi, nvidia.com/gpu: "1"}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /etc/gqe/secrets, readOnly: true}
            - {name: tls, mountPath: /etc/gqe/tls, readOnly: true}
            - {name: spill, mountPath: /spill}
      volumes:
        - {name: secrets, secret: {secretName: gqe}}
        - {name: tls, secret: {secretName: gqe-tls}}
        - {name: spill, emptyDir: {sizeLimit: 100Gi}}
