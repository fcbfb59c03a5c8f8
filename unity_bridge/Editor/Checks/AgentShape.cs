using System;
using System.Collections.Generic;
using System.Linq;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Playalike
{
    /// <summary>The sensors and actions that an agent will have once it is enabled.</summary>
    sealed class AgentShape
    {
        /// <summary>The game's own, in ML-Agents' order, except those of [Observable] members.</summary>
        public readonly List<ModelMetadata.SensorShape> Sensors;
        public readonly ModelMetadata.Actions Actions;
        public readonly bool HasObservables;
        public readonly bool HasActuators;

        /// <param name="agent">Not one that is running: stock sensors are replaced by being asked for.</param>
        public AgentShape(Agent agent)
        {
            var behaviour = agent.GetComponent<BehaviorParameters>();
            var brain = behaviour.BrainParameters;
            HasObservables = behaviour.ObservableAttributeHandling != ObservableAttributeOptions.Ignore;
            Sensors = Parts<SensorComponent>(agent, behaviour.UseChildSensors)
                .Where(component => !(component is PersonaSlider or PlaytestProbe or ScreenSensor))
                .SelectMany(component => component.CreateSensors())
                .Concat(VectorSensors(brain))
                .Select(Describe)
                .OrderBy(sensor => sensor.name, StringComparer.InvariantCulture)
                .ToList();

            var actuators = Parts<ActuatorComponent>(agent, behaviour.UseChildActuators);
            var actions = ActionSpec.Combine(
                actuators.Select(part => part.ActionSpec).Prepend(brain.ActionSpec).ToArray());
            HasActuators = actuators.Length > 0;
            Actions = new ModelMetadata.Actions
            {
                continuous = actions.NumContinuousActions,
                branches = actions.BranchSizes,
            };
        }

        static T[] Parts<T>(Component agent, bool inChildren) =>
            inChildren ? agent.GetComponentsInChildren<T>() : agent.GetComponents<T>();

        static IEnumerable<ISensor> VectorSensors(BrainParameters brain)
        {
            if (brain.VectorObservationSize <= 0)
                yield break;
            ISensor vector = new VectorSensor(brain.VectorObservationSize);
            var stack = brain.NumStackedVectorObservations;
            yield return stack > 1 ? new StackingSensor(vector, stack) : vector;
        }

        static ModelMetadata.SensorShape Describe(ISensor sensor)
        {
            var shape = sensor.GetObservationSpec().Shape;
            return new ModelMetadata.SensorShape
            {
                name = sensor.GetName(),
                shape = Enumerable.Range(0, shape.Length).Select(axis => shape[axis]).ToArray(),
            };
        }
    }
}
