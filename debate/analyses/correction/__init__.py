"""Correction distance (Manganini and Primiero): how much more a model must know to change its mind."""
