text: hello
empty: ""
"null": null
"yes": true
"no": false
zero: 0
port: 8080
million: 1000000
half: 1.5
list: [a, b, c]
mixed: [1, two, null, true, { k: v }, [x]]
none: []
map: { b: 2, a: 1 }
nothing: {}
deep: { one: { two: { three: 3 } } }
unicode: "héllo wörld 日本"
lines: "one\ntwo\n"
action: "{{ .Values.text }}!"
with-dash: dashed
