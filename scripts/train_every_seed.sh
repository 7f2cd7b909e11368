# Usage: bash train_every_seed.sh STATUS COMMAND...
#
# Runs COMMAND, which is train.py with its arguments. If a seed ends the process, as a segmentation fault does, a new
# process takes the later seeds, and this script ends with STATUS. If seeds were training side by side, none can be
# blamed, and a new process trains them one at a time. lgi/pipeline/jobs/job_logs.py reads the lines that it prints.

status_after_crash=$1
shift
note=$(mktemp)  # The job keeps here the seed that it is training.
trap 'rm -f "$note"' EXIT

status=0
seed=-1
until "$@" --after "$seed" --note "$note"; do
    code=$?
    seed=$(<"$note")
    : >"$note"
    # These are the codes of a job that was stopped: by Ctrl-C, by its watchdog and by SIGTERM.
    if [[ -z $seed || $code == 130 || $code == 142 || $code == 143 ]]; then
        status=$code
        break
    fi
    if [[ $seed == several ]]; then
        printf '\nSeeds side by side ended with exit code %s. Going on one at a time.\n' "$code"
        export LGI_SIDE_BY_SIDE=1
        seed=-1
        continue
    fi
    printf '\nSeed %s failed with exit code %s\n' "$seed" "$code"  # The job's last line may be unfinished.
    if [[ $code == 137 ]]; then
        status=$code  # Memory may have run out, and a cluster's next try gets more.
    elif [[ $status == 0 ]]; then
        status=$status_after_crash
    fi
done
if [[ $status != 0 ]]; then
    echo "Failed with exit code $status"
fi
exit "$status"
