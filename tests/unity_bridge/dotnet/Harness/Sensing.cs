extern alias standin;
using System;
using System.Linq;
using Playalike;
using Unity.MLAgents.Sensors;
using UnityEngine;
using Engine = standin::StandIn.Engine;
using static Harness.Stage;

namespace Harness
{
    static class Sensing
    {
        public sealed record Placed(float[] position, string kind, int layer = 0, bool trigger = false);

        public sealed record World(float[] position, float heading, bool flat, int[] cells, Placed[] things);

        /// <summary>Records two decisions in a still world, with every sensor that needs no camera.</summary>
        public static void Record(World world)
        {
            foreach (var placed in world.things)
                Place(placed, world.flat);
            var player = Player(thing => Dress(thing, world));
            player.GetComponent<PersonaRecorder>().StartTake();
            Wait(1);
            player.transform.position = Point(world.position);
            player.transform.eulerAngles = world.flat ? new Vector3(0, 0, world.heading) : new Vector3(20, world.heading, 0);
            Wait(10);
            Engine.Quit();
        }

        public static float[] Latch(float[][] windows)
        {
            var latch = new InputLatch();
            return windows.Select(frames =>
            {
                Array.ForEach(frames, latch.Sample);
                return latch.Read();
            }).ToArray();
        }

        public static object Slide()
        {
            var slider = Player().GetComponent<PersonaSlider>();
            var other = Player().GetComponent<PersonaSlider>();
            var bare = Sense(slider);
            slider.SetPersonas(new[] { "careful", "reckless" });
            other.SetPersonas(slider.Personas);
            slider.SetWeight("reckless", 0.25f);
            other.PlayAs("careful");
            var apart = new[] { Sense(slider), Sense(other) };

            slider.SetPersonas(new[] { "bold", "careful", "reckless" });
            var retrained = Sense(slider);
            slider.Presets.Add(new PersonaPreset { Name = "guard", Mix = { new() { Persona = "bold", Weight = 0.5f } } });
            slider.ApplyPreset("guard");
            var preset = Sense(slider);

            other.SetPersonas(Enumerable.Range(0, 16).Select(i => $"p{i}").ToArray());
            other.PlayAs("p15");
            var refusals = new Action[]
            {
                () => slider.PlayAs("timid"),
                () => slider.ApplyPreset("boss"),
                () => slider.SetWeight("bold", float.NaN),
                () => slider.SetPersonas(new string[17]),
            }.Select(Refusal).ToArray();
            return new { bare, apart, retrained, preset, last = Sense(other), refusals, after = Sense(slider) };
        }

        /// <summary>Counts the bytes that our code takes in warm decisions, apart from ML-Agents' own.</summary>
        public static object Allocate(World world)
        {
            foreach (var placed in world.things)
                Place(placed, world.flat);
            var player = Player(thing => Dress(thing, world));
            PretendToHaveAModel(player, true);
            Wait(1);
            PretendToHaveAModel(player, false);
            player.GetComponent<PersonaRecorder>().TakeOver();
            var sensors = SensorsOf(player);
            var meters = sensors.ConvertAll(sensor => new Meter(sensor));
            sensors.Clear();
            sensors.AddRange(meters);

            long Total() => meters.Sum(meter => meter.Bytes) + player.BytesAllocated + Engine.BytesAllocatedInUpdates;
            void Play()
            {
                for (var decision = 0; decision < 200; decision++)
                {
                    Tap(decision % 2 == 0 ? KeyCode.W : KeyCode.S);
                    Wait(4);
                }
            }
            Play();
            var cold = Total();
            Play();
            var warm = Total() - cold;
            Engine.Quit();
            return new { cold, warm };
        }

        static void Place(Placed placed, bool flat)
        {
            var entity = Thing<SensedEntity>(placed.position);
            var thing = entity.gameObject;
            (entity.Kind, thing.tag, thing.layer) = (placed.kind, placed.kind, placed.layer);
            if (flat)
                thing.AddComponent<BoxCollider2D>().isTrigger = placed.trigger;
            else
                thing.AddComponent<BoxCollider>().isTrigger = placed.trigger;
        }

        static void Dress(GameObject player, World world)
        {
            player.AddComponent<BoxCollider>();
            player.AddComponent<BoxCollider2D>();
            player.AddComponent<SensedEntity>().Kind = "Enemy";
            player.GetComponent<PersonaSlider>().SetPersonas(new[] { "careful", "reckless" });
            player.GetComponent<PersonaSlider>().SetWeight("reckless", 0.75f);
            var map = player.AddComponent<OccupancySensor>();
            map.Cells = new Vector3Int(world.cells[0], world.cells[1], world.cells[2]);
            map.Classes.Add(new OccupancyClass { Tag = "Enemy", Priority = 2 });
            map.Classes.Add(new OccupancyClass { Layers = 1 << 4, TriggersOnLayers = true, Priority = 2 });
            var entities = player.AddComponent<EntitySensor>();
            (entities.Kinds, entities.MostEntities, entities.Range) = (new() { "Enemy", "Coin" }, 3, 8);
            foreach (var sensor in map.GetComponents<SpatialSensor>())
                sensor.Is2D = world.flat;
        }

        static string Refusal(Action action)
        {
            try
            {
                action();
                return null;
            }
            catch (ArgumentException error)
            {
                return error.Message;
            }
        }

        sealed class Meter : ISensor
        {
            readonly ISensor m_Sensor;
            public long Bytes;

            public Meter(ISensor sensor) => m_Sensor = sensor;

            public string GetName() => m_Sensor.GetName();
            public ObservationSpec GetObservationSpec() => m_Sensor.GetObservationSpec();
            public CompressionSpec GetCompressionSpec() => m_Sensor.GetCompressionSpec();
            public byte[] GetCompressedObservation() => null;
            public void Reset() => m_Sensor.Reset();

            public void Update()
            {
                Bytes -= GC.GetAllocatedBytesForCurrentThread();
                m_Sensor.Update();
                Bytes += GC.GetAllocatedBytesForCurrentThread();
            }

            public int Write(ObservationWriter writer)
            {
                Bytes -= GC.GetAllocatedBytesForCurrentThread();
                var count = m_Sensor.Write(writer);
                Bytes += GC.GetAllocatedBytesForCurrentThread();
                return count;
            }
        }
    }
}
