"""Where to aim a hopping counter: convolution and dynamic programming on a grid."""
