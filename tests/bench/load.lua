-- For wrk: asks in turn for the paths in the file that its argument names, and ends with a line of JSON.
local requests, turn = {}, 0

function init(args)
    for path in io.lines(args[1]) do
        requests[#requests + 1] = wrk.format(nil, path)
    end
end

function request()
    turn = turn % #requests + 1
    return requests[turn]
end

function done(summary, latency)
    local errors = summary.errors
    print(string.format('{"replies":%d,"seconds":%f,"bad_statuses":%d,"socket_errors":%d,"p99_ms":%f}',
        summary.requests, summary.duration / 1e6, errors.status,
        errors.connect + errors.read + errors.write + errors.timeout, latency:percentile(99) / 1e3))
end
