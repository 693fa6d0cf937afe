package rig

const socketInHome = "run/seekd/seekd.sock"
