"""What `import vidcause` offers: answers for one video, and loaders for the results of a run."""
