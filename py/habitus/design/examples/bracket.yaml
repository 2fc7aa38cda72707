version: 1
object: {slug: channel-bracket, name: Channel bracket}
task: {template: custom, path: bracket, description: An aluminium cantilever that carries 200 N}
objective: {metric: mass_g, direction: minimize}
constraints:
  - {metric: stress_mpa, operator: "<=", value: 90, unit: MPa}
  - {metric: deflection_mm, operator: "<=", value: 0.5, unit: mm}
run: {iterations: 30, seed: 1}
