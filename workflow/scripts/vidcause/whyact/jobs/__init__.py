"""What each rule runs, under the rule's name. Nothing imports a job."""
