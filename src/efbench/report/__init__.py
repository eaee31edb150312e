"""Tables, figures and pages. They read stored counts and train nothing."""
