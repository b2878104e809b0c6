"""What `fracas balance` needs beyond the statistics: processes, a terminal and a page."""
