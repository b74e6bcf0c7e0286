"""What a piece of work may use: threads, memory, time, a progress display and a cluster."""
