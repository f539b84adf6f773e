"""The steps that every data set takes, for the workflow and the command line alike."""
