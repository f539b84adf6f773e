"""The second stage: fit the noise, and keep the directions above it."""
