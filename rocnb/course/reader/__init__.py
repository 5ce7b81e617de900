"""Be the reader: simulated films, the session in which a learner reads them, and a class's study."""
