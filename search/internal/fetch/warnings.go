package fetch

// HourWidened is the warning of an engine whose shortest period is a day.
func HourWidened(engine string) string {
	return engine + " cannot search the past hour: qdr:h was widened to a day"
}
