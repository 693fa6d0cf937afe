package service

import (
	"fmt"
	"net"

	"github.com/coreos/go-systemd/v22/activation"
	"github.com/coreos/go-systemd/v22/daemon"
)

// Activated returns the socket that systemd passed to this process, or nil.
// Closing it leaves the socket file, which is systemd's, in place.
func Activated() (net.Listener, error) {
	listeners, err := activation.Listeners()
	if err != nil || len(listeners) == 0 {
		return nil, err
	}
	listener, ok := listeners[0].(*net.UnixListener)
	if !ok || len(listeners) > 1 {
		return nil, fmt.Errorf("systemd must pass exactly one Unix stream socket: check ListenStream in %s", socketUnit)
	}
	return listener, nil
}

// NotifyReady tells systemd, if it is listening, that the daemon now answers.
func NotifyReady() { notify(daemon.SdNotifyReady) }

// NotifyStopping tells systemd, if it is listening, that the daemon is leaving.
func NotifyStopping() { notify(daemon.SdNotifyStopping) }

func notify(state string) {
	_, _ = daemon.SdNotify(false, state) // systemd itself reports a notice that never came
}
