package daemon

import (
	"path/filepath"
	"time"

	"seekd/daemon/usage"
)

// openActivityLog opens the log beside the cache in dir.
func (d *Daemon) openActivityLog(dir string) *usage.ActivityLog {
	return usage.OpenActivityLog(filepath.Join(dir, "activity"), d.options.Now, func(err error) {
		d.log.Warn("searches and reads are not being logged", "error", err)
	})
}

// activityTask erases the lines that the settings no longer keep. It goes by the
// earlier of two readings of the clock, so a clock that is briefly wrong erases nothing.
func (d *Daemon) activityTask() func() {
	report, log := d.errorLog("the activity log"), d.services.Activity
	lastRun, lastReading := time.Now(), d.options.Now().Round(0)
	return func() {
		keep := d.settings().ActivityKept()
		slack := keep / 100 // spares rewriting a file for each line that expires
		switch {
		case keep == 0:
			report(log.Clear())
		case time.Since(lastRun) >= min(slack, time.Minute):
			reading := d.options.Now().Round(0) // without the monotonic clock
			if reading.Before(lastReading) {
				lastReading = reading
			}
			report(log.Prune(lastReading.Add(-keep).Truncate(slack)))
			lastRun, lastReading = time.Now(), reading
		}
	}
}
