using System;
using System.Collections.Generic;
using System.Linq;

namespace Playalike
{
    /// <summary>Faults in an agent's sensors and actions, by themselves and against its model.</summary>
    static class ShapeChecks
    {
        public static IEnumerable<string> Names(AgentShape agent)
        {
            foreach (var namesakes in agent.Sensors.GroupBy(sensor => sensor.name))
            {
                var name = namesakes.Key;
                if (namesakes.Count() > 1)
                    yield return $"Two sensors are called {name}, so their order is not fixed. Rename one.";
                if (StringComparer.InvariantCulture.Compare(name, BridgeSensors.Prefix) >= 0)
                {
                    yield return $"The sensor {name} sorts after \"{BridgeSensors.Prefix}\", and would swap " +
                        "inputs with the sliders. Begin its name with a letter from A to Y.";
                }
            }
        }

        public static IEnumerable<string> Fit(AgentShape agent, ModelMetadata model, int? decisionPeriod)
        {
            const string remedy = "Undo the change, or record and train again.";
            if (model.Fault != null)
            {
                yield return model.Fault;
                yield break;
            }

            var (has, wants) = (string.Join(", ", agent.Sensors), string.Join<object>(", ", model.sensors));
            if (!agent.HasObservables && has != wants)
                yield return $"The model senses {wants}, but the agent has {has}. {remedy}";

            // Where actuators come in the order is known only once they exist.
            var isSame = agent.HasActuators
                ? agent.Actions.branches.OrderBy(size => size)
                    .SequenceEqual(model.actions.branches.OrderBy(size => size))
                : agent.Actions.branches.SequenceEqual(model.actions.branches);
            if (!isSame || agent.Actions.continuous != model.actions.continuous)
                yield return $"The model's actions are {model.actions}, but the agent's are {agent.Actions}. {remedy}";

            // An equal time between decisions is not enough: most games apply an action at every step.
            var step = model.timing.time_step;
            var isSameStep = Math.Abs(GameFacts.PhysicsStep - step) <= 0.01f * step;
            if (step > 0 && decisionPeriod != null && (!isSameStep || decisionPeriod != model.timing.decision_period))
            {
                yield return $"The model decides every {model.timing.decision_period} steps of {step:0.####} s, " +
                    $"but the agent every {decisionPeriod} of {GameFacts.PhysicsStep:0.####} s. " +
                    $"Set Fixed Timestep to {model.timing.time_step} " +
                    $"and Decision Period to {model.timing.decision_period}.";
            }
        }
    }
}
