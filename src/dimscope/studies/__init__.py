"""The experiments and claims of the two papers, our controls, and the accuracy benchmark."""
