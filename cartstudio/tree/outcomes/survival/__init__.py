"""The outcome is an event, and how long each row was watched for it."""
