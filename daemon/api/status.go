package api

func (h *Handler) serveHealth(c *Call) error {
	health := h.Reporter.Daemon
	health.Busy = h.ownerCalls.InUse() || h.Searches.Misses.InUse()
	return c.Reply(health)
}

func (h *Handler) serveStatus(c *Call) error {
	status, err := h.Reporter.Status(c.Request.Context(), c.Caller)
	if err != nil {
		return err
	}
	return c.Reply(status)
}

func (h *Handler) serveMetrics(c *Call) error {
	c.Writer.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	c.Writer.Write(h.Reporter.Metrics(c.Caller))
	return nil
}

func (h *Handler) serveStop(c *Call) error {
	h.Stop()
	return c.Reply(map[string]any{"success": true, "pid": h.Reporter.Daemon.PID})
}
