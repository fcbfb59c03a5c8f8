"""The policy, and the parts that it shares with the critic and the discriminators."""
