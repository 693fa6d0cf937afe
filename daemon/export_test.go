package daemon

// IdleTask returns the periodic check for idleness, so that a test need not wait for it.
func (d *Daemon) IdleTask() func() { return d.idleTask() }

// Quiet reports whether no request is under way.
func (d *Daemon) Quiet() bool { return d.begun.Load() == d.ended.Load() }

func (d *Daemon) TCPOpen() bool { return d.tcp.isOpen() }
