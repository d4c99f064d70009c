"""What to do next: each job turns a task into pages and further tasks."""
