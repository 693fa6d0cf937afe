package rig

const socketInHome = "Library/Application Support/seekd/seekd.sock"
