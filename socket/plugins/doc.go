// Package plugins connects editors and coding agents, the hosts, to seekd.
//
// The plugins are embedded: js holds those of opencode and DeepSeek Harness, nvim
// and emacs the editors'. The other hosts are told to run seekd mcp.
//
// Connecting has two steps. [Host.Connect] and [Host.Disconnect] only read, and
// return a [Plan]; [Plan.Apply] carries it out. So a dry run shows exactly what
// would be done, a file that does not parse stops everything before anything is
// written, and no record of state can go stale: a host is connected if there is
// something to undo, and outdated if connecting again would change something.
package plugins
