package config

import "testing"

func TestListeningBeyondLoopbackNeedsTLSOrTrust(t *testing.T) {
	for text, loopback := range map[string]bool{
		"7335": true, "127.0.0.1:7335": true, "LocalHost:7335": true, "[::1]:7335": true,
		":7335": false, "0.0.0.0:7335": false, "[::]:7335": false, "192.0.2.1:7335": false, "localhost.example:7335": false,
	} {
		address, err := listenAddress(text)
		if err != nil {
			t.Fatalf("%s %v", text, err)
		}
		for settings, allowed := range map[TCP]bool{
			{Listen: address, Token: "t"}:                              loopback,
			{Listen: address, Token: "t", TrustedNetwork: true}:        true,
			{Listen: address, Token: "t", CertFile: "c", KeyFile: "k"}: true,
			{Listen: address, TrustedNetwork: true}:                    false,
		} {
			if err := settings.Check(); (err == nil) != allowed {
				t.Errorf("%+v: %v", settings, err)
			}
		}
	}
}

func TestBadListenAddresses(t *testing.T) {
	for _, text := range []string{"localhost", "127.0.0.1", "http://localhost:7335", "localhost:", "localhost:70000", "::1:7335"} {
		if address, err := listenAddress(text); err == nil {
			t.Errorf("%s was read as %s", text, address)
		}
	}
}
