extern alias standin;
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Playalike;
using UnityEngine;
using Engine = standin::StandIn.Engine;
using static Harness.Stage;

namespace Harness
{
    static class Probing
    {
        /// <summary>A build with two agents. Given --mlagents-port, it plays until Python hangs up.</summary>
        public static void Build()
        {
            Thing<SensedEntity>(new float[] { 0, 0, 5 });
            foreach (var lane in new[] { 0, 3 })
            {
                var player = Player();
                player.MaxStep = 50;
                player.transform.position = new Vector3(lane, 0, 0);
                player.Acting = () => Happenings(player);
            }
            while (!Engine.WantsToQuit && Engine.Frames < 1_000_000)
                Engine.Frame();
            Engine.Quit();
        }

        /// <summary>A build with no Python. Its first episode is won, and the rest time out.</summary>
        public static void PlayAlone(int episodesForEachPersona, bool isBot, bool crashes)
        {
            var player = Player(thing => thing.GetComponent<PersonaSlider>().SetPersonas(new[] { "careful", "kühn" }));
            player.GetComponent<PlaytestProbe>().EpisodesForEachPersona = episodesForEachPersona;
            player.MaxStep = 50;
            player.Acting = () => Happenings(player);
            PretendToHaveAModel(player, isBot);
            player.Acting += () => player.transform.position += new Vector3(0, 0, player.CompletedEpisodes == 0 ? 0.25f : 0);
            for (var frame = 0; frame < 300 && !Engine.WantsToQuit; frame++)
                Engine.Frame();
            if (!crashes)
                Engine.Quit();
        }

        /// <summary>Encodes one message of each kind, where a comma is the decimal mark.</summary>
        public static List<string> Encode(string text)
        {
            CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "−" } };
            var lines = new List<string>();
            var messages = new ProbeMessages(line => lines.Add(Encoding.UTF8.GetString(line)));
            var slider = Player().GetComponent<PersonaSlider>();
            slider.SetPersonas(new[] { "jump", text });
            slider.SetWeight("jump", 3);
            slider.SetWeight(text, 1);

            messages.Session(new GameFacts { Scene = text, TimeStep = 0.02f, DecisionPeriod = 5, ActionNames = new[] { text } });
            messages.Session(new GameFacts { Scene = "Turns", Behaviour = "Knight", MLAgents = "4.0.0" });
            messages.Begin(3, null, null);
            messages.Begin(3, int.MinValue, slider);
            messages.Outcome(3, false, null, null);
            messages.Outcome(3, true, text, new Vector3(1.5f, -2, 1e-7f));
            messages.Event(3, text, new Vector3(0, 3e38f, 0));
            messages.Exception(null, text, "at A\n  at B", null);
            messages.Position(3, new Vector3(float.NaN, float.NegativeInfinity, 0.1f), 90);
            messages.End(3, true, -1);
            messages.Quit();
            return lines;
        }

        public static int Flood()
        {
            var (queue, passed) = (new ExceptionQueue(), 0);
            for (var frame = 0; frame < 150; frame++)
            {
                queue.Add("Every frame", "at A");
                while (queue.TryTake(frame / 50f, out _))
                    passed++;
            }
            return passed;
        }

        static void Happenings(Walker player)
        {
            if (player.transform.position.z == 2)
                player.GetComponent<PlaytestProbe>().ReportEvent("pièce 🪙");
            if (player.transform.position.z == 3)
                Debug.LogException(new InvalidOperationException("Tür klemmt"));
        }
    }
}
