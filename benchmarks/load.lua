-- Sends, round and round, the requests in a file: a path on each line, and after a space a body to POST.
local requests, sent = {}, 0

function init(args)
  local posting = { ["Content-Type"] = "application/json" }
  for name, value in pairs(wrk.headers) do posting[name] = value end -- those of -H
  for line in io.lines(args[1]) do
    local path, body = line:match("^(%S+) ?(.*)$")
    requests[#requests + 1] = body == "" and wrk.format("GET", path) or wrk.format("POST", path, posting, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format("%d %d %d %d %d %d", summary.requests, summary.duration, latency:percentile(50),
    latency:percentile(99), errors.status, errors.connect + errors.read + errors.write + errors.timeout))
end
