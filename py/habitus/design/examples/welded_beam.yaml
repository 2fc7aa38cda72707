# A textbook benchmark with no geometry. Its published optimum is 1.724852.
version: 1
object: {slug: welded-beam, name: Welded beam}
task: {template: custom, path: welded_beam, description: The cheapest welded bar that carries 6000 lb}
objective: {metric: cost, direction: minimize}
constraints:
  - {metric: shear_psi, operator: "<=", value: 13600, unit: psi}
  - {metric: bending_psi, operator: "<=", value: 30000, unit: psi}
  - {metric: deflection_in, operator: "<=", value: 0.25, unit: in}
  - {metric: buckling_lb, operator: ">=", value: 6000, unit: lb}
  - {metric: weld_excess_in, operator: "<=", value: 0, unit: in}
  - {metric: material_cost, operator: "<=", value: 5}
run: {iterations: 150, seed: 1}
