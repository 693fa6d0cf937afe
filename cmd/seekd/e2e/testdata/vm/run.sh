#!/bin/bash
# Runs as root in the virtual machine, and nowhere else. It sets the scene, and
# runs the scenarios in /mnt. Each check prints "ok WHAT" or "not ok WHAT".
# shellcheck disable=SC2317 # the scenarios call these functions
set -u
[[ -e /etc/systemd/system/guest-test.service ]] || { echo "this is not the test machine" && exit 1; }
export PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root
cd /

# verdict WHAT STATUS reports on the command whose output is in $out.
verdict() {
	echo # a command may have left its progress line on the console
	if (($2 == 0)); then
		echo "ok $scenario: $1"
	else
		echo "not ok $scenario: $1"
		printf '%s\n' "$out" | sed 's/^/    /'
	fi
}

# succeeds WHAT PATTERN COMMAND... and fails WHAT PATTERN COMMAND... check how a
# command ends, and that its output matches an extended regular expression.
succeeds() {
	out=$("${@:3}" 2>&1) && [[ $out =~ $2 ]]
	verdict "$1" $?
}
fails() {
	! out=$("${@:3}" 2>&1) && [[ $out =~ $2 ]]
	verdict "$1" $?
}

# also WHAT PATTERN checks the last command's output again.
also() {
	[[ $out =~ $2 ]]
	verdict "$1" $?
}

# absent WHAT PATH... checks that there is nothing at any of the paths.
absent() {
	out=$(ls -d "${@:2}" 2>/dev/null)
	[[ -z $out ]]
	verdict "$1" $?
}

eventually() {
	local deadline=$((SECONDS + 90))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.2
	done
}

# as USER [NAME=VALUE...] COMMAND... runs a command as an editor might: with no
# XDG_RUNTIME_DIR.
as() {
	setpriv --reuid "$1" --regid "$1" --init-groups env -i HOME="/home/$1" PATH="$PATH" "${@:2}"
}

# manager USER ARGUMENTS... is systemctl for a user's manager, or root's for the system's.
manager() {
	if [[ $1 == root ]]; then
		systemctl "${@:2}"
	else
		as "$1" XDG_RUNTIME_DIR="/run/user/$(id -u "$1")" systemctl --user "${@:2}"
	fi
}

log_in() {
	loginctl enable-linger "$1" && systemctl start "user@$(id -u "$1").service"
}

main_pid() { manager "$1" show --property=MainPID --value seekd.service; }

# replaced USER PID: that user's service is ready, with another process.
replaced() {
	local pid
	pid=$(main_pid "$1") && [[ $pid != 0 && $pid != "$2" ]] && manager "$1" is-active --quiet seekd.service
}

# crash USER kills that user's service, and waits for systemd alone to replace it.
crash() {
	local pid
	pid=$(main_pid "$1") && ((pid > 0)) && kill -9 "$pid" && eventually replaced "$1" "$pid"
}

daemons() { pgrep -c -f ' serve --mode' || true; }
upstream_calls() { grep -cx "$1" /tmp/engine.log; }

key='key-for-the-stand-in'
/mnt/engine "$key" >/tmp/engine.log &
eventually test -s /tmp/engine.log
# shellcheck disable=SC2034 # for the scenarios
url=$(head -n 1 /tmp/engine.log)

for file in /mnt/*.bash; do
	scenario=$(basename "$file" .bash)
	# shellcheck source=/dev/null
	source "$file"
done
echo "all scenarios ran"
