"""Koopman charts and unit-velocity measurements ("Measuring the Data", step 4)."""
