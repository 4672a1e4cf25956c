"""`vidcause review`: a server on loopback, whose pages confirm and correct answers."""
