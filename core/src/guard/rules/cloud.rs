//! Infrastructure: clouds, hosting platforms and clusters.

use super::{Decision, Table};

pub const INFRASTRUCTURE: Table = Table {
    decision: Decision::Ask,
    harm: "it destroys infrastructure, which no snapshot brings back",
    safer: "Show the lead a plan or a dry run first.",
    rules: &[
        ("terraform tofu terragrunt", "destroy"),
        ("terraform tofu terragrunt", "** apply -destroy|--destroy"),
        ("terraform tofu terragrunt", "state|workspace rm|delete|push"),
        ("terragrunt", "run-all|run destroy"),
        ("pulumi", "destroy|down"),
        ("pulumi", "stack|state rm|delete"),
        (
            "cdk aws-cdk cdktf sam serverless sls sst amplify copilot eb azd",
            "destroy|delete|remove|terminate|down",
        ),
        (
            "aws",
            "* delete-*|terminate-*|purge-*|deregister-*|batch-delete-*|schedule-key-deletion|close-account !delete-message*|delete-tags",
        ),
        (
            "gcloud az doctl hcloud linode-cli oci scw openstack ibmcloud vultr-cli civo",
            "** delete|delete-batch|destroy|terminate|purge !config|configurations|read|list",
        ),
        ("doctl", "** rm"),
        ("remove-az remove-s3 remove-ec2 remove-rds aws-nuke cloud-nuke", ""),
        ("heroku dokku", "destroy|*:destroy"),
        ("kamal", "remove"),
        ("fly flyctl", "** destroy|delete"),
        ("vercel", "rm|remove"),
        ("vercel", "project|projects|domains|dns|env rm|remove"),
        ("netlify firebase", "sites:delete|*:sites:delete|functions:delete|hosting:disable"),
        ("wrangler supabase railway render", "** delete"),
        ("railway", "down"),
    ],
    #[cfg(test)]
    stops: "terraform -chdir=infra destroy; tofu apply -destroy; terraform state rm a.b; \
        terragrunt run-all destroy; pulumi destroy -y; pulumi stack rm dev; npx cdk destroy --all; \
        aws ec2 terminate-instances --instance-ids i; aws --region r rds delete-db-instance; \
        az group delete -n a; gcloud sql instances delete a; doctl compute droplet rm a; \
        Remove-AzResourceGroup -Name a; heroku apps:destroy a; fly apps destroy a; vercel rm a; \
        vercel project rm a; netlify sites:delete; wrangler d1 delete a; railway down; kamal remove",
    #[cfg(test)]
    spares: "terraform plan -destroy; terraform apply; terraform state list; pulumi up; cdk synth; \
        aws ec2 describe-instances; aws sqs delete-message; gcloud config configurations delete a; \
        az group list; fly deploy; vercel deploy",
};

pub const CLUSTERS: Table = Table {
    decision: Decision::Ask,
    harm: "it deletes from a cluster, where no snapshot reaches",
    safer: "Try it with `--dry-run=client`, or restart with `kubectl rollout restart`.",
    rules: &[
        // A controller brings a single pod back.
        ("kubectl oc k", "delete !pod|pods|po|pod/*|job|jobs|job/*"),
        ("kubectl oc k", "delete --all|-A|--all-namespaces"),
        ("kubectl oc k", "drain"),
        ("kubectl oc k", "replace|apply --force|--prune"),
        ("helm helmfile", "uninstall|delete|del|un|destroy"),
        ("eksctl kops kind flux velero", "delete|uninstall"),
        ("argocd", "app|appset|cluster delete|rm"),
        ("k3d", "cluster delete"),
        ("kubeadm", "reset"),
        ("nomad", "** stop -purge"),
    ],
    #[cfg(test)]
    stops: "kubectl -n prod delete pvc data; kubectl delete pods --all; kubectl drain node; \
        kubectl replace --force -f a; helm uninstall app; eksctl delete cluster; argocd app delete a; \
        k3d cluster delete a; kubeadm reset; nomad job stop -purge a",
    #[cfg(test)]
    spares: "kubectl delete pod web-1; kubectl get pods; kubectl apply -f k8s; kubectl auth can-i delete ns; \
        helm upgrade --install a b; helm repo remove a",
};
