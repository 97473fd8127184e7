r2_debian_source(h2o h2o)
set(parser ${h2o}/deps/picohttpparser)
r2_sources(r2_net PORTABLE ${parser}/picohttpparser.c OPTIONS -w -Os -DNDEBUG)

# Built for size: the bytes of a body pass through this code in large pieces, or not at all.
r2_sources(r2_net PORTABLE
    accept.cpp blocking.cpp body_decoder.cpp client.cpp connect.cpp connection.cpp error.cpp head.cpp headers.cpp
    incoming_request.cpp pool.cpp redirect.cpp reply.cpp request_path.cpp server.cpp text.cpp url.cpp
    OPTIONS -Os -I${parser})
