# For a scrape job named `fracas`, with each node as a target.
#
# A labelled counter appears with its first count, which `increase` cannot see: hence the `unless`.
groups:
  - name: fracas
    rules:
      - alert: FracasDown
        expr: up{job="fracas"} == 0 or absent(up{job="fracas"})
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A node does not answer.

      - alert: FracasNotReady
        expr: fracas_ready == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Fights are paused. Look at the disk, or at PostgreSQL and NATS.

      # A range needs two samples, and Prometheus by default takes one a minute.
      - alert: FracasJournalStuck
        expr: fracas_journal_backlog > 0 and increase(fracas_entries_total[3m]) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Entries wait, and no commit returns.

      - alert: FracasFightAborted
        expr: increase(fracas_fights_lost_total[15m]) > 0
        labels: { severity: page }
        annotations:
          summary: A fight was lost. Search the log for "arena failed", "hero failed" and "fight parked".

      - alert: FracasFightsParked
        expr: fracas_parked > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Fights wait for their rules. Roll back or install them within --park-minutes.

      - alert: FracasWebhooksLate
        expr: fracas_webhook_backlog > 0 and fracas_webhook_age_seconds > 600
        labels: { severity: warning }
        annotations:
          summary: The receiver does not take its webhooks. Search the log for "webhook failed".

      - alert: FracasFull
        expr: sum without (reason) (rate(fracas_drops_total{reason=~"full|mailbox_full"}[5m])) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Clients are turned away. Check --trusted-proxies, then the limits on connections.

      - alert: FracasActorFailed
        expr: |
          increase(fracas_failures_total[15m]) > 0
          or (fracas_failures_total unless fracas_failures_total offset 15m)
        labels: { severity: warning }
        annotations:
          summary: An actor raised an exception, which is in the log.

      - alert: FracasSlowTurns
        expr: histogram_quantile(0.99, rate(fracas_turn_latency_seconds_bucket[5m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than one turn in a hundred takes over 250 ms.

      - alert: FracasSlowCommits
        expr: histogram_quantile(0.99, rate(fracas_commit_latency_seconds_bucket[5m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than one commit in a hundred takes over 100 ms.

      - alert: FracasOverloaded
        expr: histogram_quantile(0.9, rate(fracas_loop_lag_seconds_bucket[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The node's core is saturated, or it gets too little of one.

      - alert: FracasNearFileLimit
        expr: process_open_fds{job="fracas"} / process_max_fds > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The node will soon be unable to accept connections.

      - alert: FracasFightsWithoutNode
        expr: fracas_orphans > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No node takes some fights over. All are at --max-fights.

      - alert: FracasLeaseLost
        expr: increase(fracas_leases_lost_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A node was frozen or cut off for a whole lease, and its fights moved.
