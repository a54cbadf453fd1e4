# Runs on the SAP host and prints what is added to the traces, for as long as the watcher sends heartbeats.
# Arguments: the folder, and the seconds to wait for a heartbeat. Input: this script, then a line per heartbeat.

main() {
    cd -- "$1" || exit
    count=0
    for trace in dev_w{0..999}; do
        if [ -r "$trace" ]; then
            count=$((count + 1))
        elif [ -e "$trace" ]; then
            echo "$trace is not readable" >&2
            exit 1
        fi
    done

    # A glob would miss later work processes and replay dev_w0.old, so all names are spelled out. tail opens them in
    # order: once it complains about the last, which no file has, it is following the others. That name
    # also tells the watcher the count.
    tail -v -n 0 -F dev_w{0..999} "$count-traces-in-all" </dev/null &
    tail=$!
    trap 'kill "$tail" 2>/dev/null' EXIT

    # No signal says that the watcher is gone: docker exec passes none on, and a frozen watcher keeps its connection.
    while read -r -t "$2" && kill -0 "$tail" 2>/dev/null && [ . -ef "$PWD" ]; do :; done
}

# One line, so that bash never reads a heartbeat as a command.
main "$@"; exit
