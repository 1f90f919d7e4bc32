"""Poles on a cart: Gymnasium's CartPole, and the double pole of the NEAT paper."""
